/** A description, with what it has between backticks set as code. */
export function Description({ text }: { text: string }) {
  return [...text.split(/`([^`]+)`/).entries()].map(([index, part]) =>
    index % 2 ? <code key={index}>{part}</code> : part,
  );
}
