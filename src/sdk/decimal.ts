import { Decimal as BaseDecimal } from 'decimal.js';

/** An exact decimal number. Arithmetic keeps 80 digits: enough for the product of two 38-digit values. */
export const Decimal = BaseDecimal.clone({ precision: 80, toExpNeg: -80, toExpPos: 80 });
export type Decimal = BaseDecimal;
