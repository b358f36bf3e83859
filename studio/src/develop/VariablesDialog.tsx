import { useState } from 'react';
import type { Control, Json } from '../api/types';
import { ControlField } from '../canvas/ControlField';
import { FormDialog } from '../ui/Dialog';
import { choose, useFileSettings } from './settings';

const PAIRS: Control = { kind: 'pairs', value: { kind: 'text' } };

export function VariablesDialog({ path, onClose }: { path: string; onClose: () => void }) {
  const { variables = {} } = useFileSettings(path);
  const [pairs, setPairs] = useState<Json>(Object.entries(variables));

  function apply(): void {
    const named = (pairs as [string, string | null][]).filter(([name]) => name);
    choose(path, { variables: Object.fromEntries(named.map(([name, value]) => [name, value ?? ''])) });
    onClose();
  }

  return (
    <FormDialog
      title="Variables"
      description="Values for ${NAME}, as --set gives them. Checks, previews and deployments use them. A deployment stores them, so keep secrets in the server’s environment."
      action="Apply"
      onSubmit={apply}
      onClose={onClose}
    >
      <ControlField label="Variables" control={PAIRS} value={pairs} onChange={setPairs} />
    </FormDialog>
  );
}
