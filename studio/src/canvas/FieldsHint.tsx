import type { DiagramNode } from '../api/types';

/** Reminds one of the fields that a stage gets from another, and of how an expression reads them. */
export function FieldsHint({ from }: { from: DiagramNode | undefined }) {
  const paths = from?.fields.map(({ name }) => (name.startsWith('/') ? name : `/${name}`)) ?? [];
  if (paths.length === 0) return null;
  return (
    <div className="well muted small">
      <p>
        The sample’s records have <code>{paths.join(' ')}</code>
      </p>
      <p>
        An expression reads a field as <code>{`\${record:value('${paths[0]}')}`}</code>
      </p>
    </div>
  );
}
