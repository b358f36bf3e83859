import { create } from 'zustand';

const KEY = 'millrace:theme';
const system = matchMedia('(prefers-color-scheme: dark)');

function wanted(): 'light' | 'dark' {
  const chosen = localStorage.getItem(KEY);
  return (chosen ? chosen === 'dark' : system.matches) ? 'dark' : 'light';
}

export const useTheme = create(wanted);

function apply(): void {
  document.documentElement.dataset.theme = wanted();
  useTheme.setState(wanted(), true);
}

/** Follows the system until a theme is chosen. */
export function startTheme(): void {
  apply();
  system.addEventListener('change', apply);
}

export function toggleTheme(): void {
  localStorage.setItem(KEY, wanted() === 'dark' ? 'light' : 'dark');
  apply();
}
