// The workbench's replies in the protocol's terms.
import * as lsp from 'vscode-languageserver/node';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import type { Completion, Completions, Hover, Problem, Span } from '../workbench/api.js';

const KINDS: Readonly<Record<Completion['kind'], lsp.CompletionItemKind>> = {
  stream: lsp.CompletionItemKind.Event,
  table: lsp.CompletionItemKind.Struct,
  field: lsp.CompletionItemKind.Field,
  function: lsp.CompletionItemKind.Function,
  window: lsp.CompletionItemKind.Method,
  keyword: lsp.CompletionItemKind.Keyword,
  stage: lsp.CompletionItemKind.Class,
  setting: lsp.CompletionItemKind.Property,
  value: lsp.CompletionItemKind.Value,
};

function rangeOf({ start, end }: Span, document: TextDocument): lsp.Range {
  return { start: document.positionAt(start), end: document.positionAt(end) };
}

export function diagnosticOf({ severity, code, message, hint, span }: Problem, document: TextDocument): lsp.Diagnostic {
  return {
    range: rangeOf(span, document),
    severity: severity === 'error' ? lsp.DiagnosticSeverity.Error : lsp.DiagnosticSeverity.Warning,
    code,
    source: 'millrace',
    message: hint ? `${message}\n${hint}` : message,
  };
}

export function completionItems(
  { span, items }: Completions,
  document: TextDocument,
  takesSnippets: boolean,
): lsp.CompletionItem[] {
  const range = rangeOf(span, document);
  return items.map(({ label, kind, detail, description, snippet }, index) => {
    const isSnippet = takesSnippets && snippet !== undefined;
    return {
      label,
      kind: KINDS[kind],
      detail,
      documentation: description,
      sortText: String(index).padStart(5, '0'),
      textEdit: { range, newText: isSnippet ? snippet : label },
      insertTextFormat: isSnippet ? lsp.InsertTextFormat.Snippet : lsp.InsertTextFormat.PlainText,
    };
  });
}

/** A description is plain text, so it must not be read as Markdown. */
export function hoverOf({ span, code, description }: Hover, document: TextDocument): lsp.Hover {
  const value = [code.replace(/^/gm, '    '), description.replace(/[\\*_[\]<>#!&]/g, '\\$&')]
    .filter(Boolean)
    .join('\n\n');
  return { range: rangeOf(span, document), contents: { kind: lsp.MarkupKind.Markdown, value } };
}
