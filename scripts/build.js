// Compiles src/ into dist/, from nothing, so that no file of a deleted source is left to be packed.
import { execSync } from 'node:child_process';
import { chmodSync, cpSync, readdirSync, rmSync } from 'node:fs';

rmSync('dist', { recursive: true, force: true });
try {
  execSync('tsc', { stdio: 'inherit' });
  if (!process.argv.includes('--no-dashboard'))
    execSync('npm run --silent build:dashboard', { stdio: 'inherit' });
} catch {
  process.exit(1);
}
// An instance installs the SQL functions from the files beside its code.
for (const path of readdirSync('src', { recursive: true })) {
  if (path.endsWith('.sql')) cpSync(`src/${path}`, `dist/${path}`);
}
chmodSync('dist/cli/main.js', 0o755);
