const PROPORTIONAL_GAIN = 0.5;
const DERIVATIVE_GAIN = 0.8;
const GREATEST_ALPHA = 2;

/** What the controller knows: the share α of the delay to wait for, and sums over the present batch. */
export interface Tuning {
  alpha: number;
  lastShortfall: number;
  count: number;
  onTime: number;
  mean: number;
  squares: number;
}

export function untuned(): Tuning {
  return { alpha: 1, lastShortfall: 0, count: 0, onTime: 0, mean: 0, squares: 0 };
}

/** How many standard deviations hold this share of a normal distribution, to 0.001 (Abramowitz and Stegun, 26.2.23). */
function criticalValue(confidence: number): number {
  const t = Math.sqrt(-2 * Math.log((1 - confidence) / 2));
  return t - (2.515517 + t * (0.802853 + t * 0.010328)) / (1 + t * (1.432788 + t * (0.189269 + t * 0.001308)));
}

/** Gives a function that notes each event, and after each batch moves α so that enough events are on time. */
export function tuner(batch: number, error: number, confidence: number) {
  const z = criticalValue(confidence);
  return (tuning: Tuning, value: number, onTime: boolean): void => {
    if (tuning.count === batch) {
      // The share of a batch whose mean is within `error` of the whole batch's, by sampling without replacement.
      const spread = (z * z * tuning.squares) / batch;
      const needed = spread === 0 ? 0 : spread / (spread + batch * (error * tuning.mean) ** 2);
      const shortfall = needed - tuning.onTime / batch;
      const change = PROPORTIONAL_GAIN * shortfall + DERIVATIVE_GAIN * (shortfall - tuning.lastShortfall);
      const alpha = Math.min(GREATEST_ALPHA, Math.max(0, tuning.alpha + change));
      Object.assign(tuning, untuned(), { alpha, lastShortfall: shortfall });
    }
    const distance = value - tuning.mean;
    tuning.mean += distance / ++tuning.count;
    tuning.squares += distance * (value - tuning.mean);
    if (onTime) tuning.onTime++;
  };
}
