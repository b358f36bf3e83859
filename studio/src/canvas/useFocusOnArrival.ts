import { type RefObject, useEffect, useState } from 'react';
import type { Diagram } from '../api/types';

/** Gives a function that moves the focus to a node as soon as the diagram has it. */
export function useFocusOnArrival(canvas: RefObject<HTMLElement | null>, diagram: Diagram | undefined) {
  const [awaited, setAwaited] = useState<string>();
  useEffect(() => {
    if (!diagram?.nodes.some(({ id }) => id === awaited)) return;
    // React Flow draws new nodes in a render of its own, after this one.
    const frame = requestAnimationFrame(() => {
      const isStillHere = document.activeElement === document.body || canvas.current?.contains(document.activeElement);
      const node = canvas.current?.querySelector<HTMLElement>(`[data-id="${CSS.escape(awaited ?? '')}"]`);
      if (isStillHere) node?.focus({ preventScroll: true });
      setAwaited(undefined);
    });
    return () => cancelAnimationFrame(frame);
  }, [awaited, diagram, canvas]);
  return setAwaited;
}
