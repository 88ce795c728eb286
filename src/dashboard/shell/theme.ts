import { useSyncExternalStore } from 'react';

type Theme = 'light' | 'dark';

const STORED_THEME = 'leasehold.theme';
const prefersDark = matchMedia('(prefers-color-scheme: dark)');
const changes = new EventTarget();

const systemTheme = (): Theme => (prefersDark.matches ? 'dark' : 'light');
const theme = (): Theme => (localStorage.getItem(STORED_THEME) as Theme | null) ?? systemTheme();

function apply(): void {
  document.documentElement.dataset.theme = theme();
  changes.dispatchEvent(new Event('change'));
}

prefersDark.addEventListener('change', apply);
addEventListener('storage', apply);
apply();

/** Switching back to the system's theme follows the system again. */
export function switchTheme(): void {
  const next = theme() === 'dark' ? 'light' : 'dark';
  if (next === systemTheme()) localStorage.removeItem(STORED_THEME);
  else localStorage.setItem(STORED_THEME, next);
  apply();
}

function subscribe(listener: () => void): () => void {
  changes.addEventListener('change', listener);
  return () => changes.removeEventListener('change', listener);
}

export const useTheme = (): Theme => useSyncExternalStore(subscribe, theme);
