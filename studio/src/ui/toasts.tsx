import { create } from 'zustand';
import type { Tone } from './Badge';
import { Notice } from './states';

interface Toast {
  readonly id: number;
  readonly tone: Tone;
  readonly message: string;
}

const GOOD_NEWS_MS = 4000;
const useToasts = create<readonly Toast[]>(() => []);
let lastId = 0;

function dismiss(id: number): void {
  useToasts.setState((toasts) => toasts.filter((toast) => toast.id !== id), true);
}

/** Good news goes by itself. Anything else stays until it is dismissed. */
export function toast(tone: Tone, message: string): void {
  const id = ++lastId;
  useToasts.setState((toasts) => [...toasts.filter((old) => old.message !== message), { id, tone, message }], true);
  if (tone === 'good') setTimeout(dismiss, GOOD_NEWS_MS, id);
}

export function toastFailure(error: Error): void {
  toast('bad', error.message);
}

export function Toasts() {
  return (
    <div className="toasts stack tight" aria-live="polite">
      {useToasts().map(({ id, tone, message }) => (
        <Notice
          key={id}
          tone={tone}
          action={
            <button type="button" className="link" onClick={() => dismiss(id)}>
              Dismiss
            </button>
          }
        >
          {message}
        </Notice>
      ))}
    </div>
  );
}
