import { getViewportForBounds, Panel, useReactFlow } from '@xyflow/react';
import { Maximize, Minus, Plus } from 'lucide-react';
import { useCallback, useEffect, useRef } from 'react';
import { IconButton } from '../ui/Button';

/** Unasked, a diagram shrinks only so far as its names can be read. */
const LEGIBLE_ZOOM = 0.55;
const LEAST_ZOOM = 0.15;
const MARGIN = 20;

/** The zoom buttons. It also fits a diagram of this size to the canvas, whenever either changes size. */
export function Zoom({ width, height }: { width: number; height: number }) {
  const { zoomIn, zoomOut, setViewport, viewportInitialized } = useReactFlow();
  const panel = useRef<HTMLDivElement>(null);

  const fit = useCallback(
    (least: number) => {
      const canvas = panel.current?.parentElement;
      if (!canvas) return;
      const bounds = { x: 0, y: 0, width, height };
      const { x, y, zoom } = getViewportForBounds(
        bounds,
        canvas.clientWidth,
        canvas.clientHeight,
        least,
        1,
        `${MARGIN}px`,
      );
      setViewport({ x: Math.round(Math.max(x, MARGIN)), y: Math.round(Math.max(y, MARGIN)), zoom });
    },
    [width, height, setViewport],
  );

  useEffect(() => {
    const canvas = panel.current?.parentElement;
    if (!canvas || !viewportInitialized) return;
    const observer = new ResizeObserver(() => fit(LEGIBLE_ZOOM));
    observer.observe(canvas);
    return () => observer.disconnect();
  }, [fit, viewportInitialized]);

  return (
    <Panel ref={panel} position="bottom-right" className="zoom">
      <IconButton icon={Plus} label="Zoom in" onClick={() => zoomIn()} />
      <IconButton icon={Minus} label="Zoom out" onClick={() => zoomOut()} />
      <IconButton icon={Maximize} label="Show all" onClick={() => fit(LEAST_ZOOM)} />
    </Panel>
  );
}
