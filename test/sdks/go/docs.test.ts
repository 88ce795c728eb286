import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startStack } from '../../support/index.ts';
import { codeBlocks } from '../support/docs.ts';
import { CLONE, execute } from '../support/tools.ts';
import { emptyFolder, go } from './tools.ts';

const under = (heading) => codeBlocks('docs/go.md', heading).map(({ text }) => text);

/** The page's other examples, in a file beside the quick start's. */
const otherExamples = () => `package main

import (
	"context"; "crypto/rand"; "log"; "log/slog"; "net/http"; "os"; "os/signal"; "syscall"; "testing"; "time"
	"leasehold"; "leasehold/api"; "leasehold/leaseholdtest"; "leasehold/tracing"
)

func _() { ${under('The worker')} }
func _(ctx context.Context, client *leasehold.Client) { ${under('The generated client')} }
${['Steps', 'Batch handlers', 'Pushed jobs', 'Middleware', 'Testing', 'Tracing', 'Finding, following and erasing'].flatMap(under).join('\n')}`;

test('the quick start runs as written, and the other examples build and pass', async () => {
  const { url } = await startStack();
  const cwd = emptyFolder('quick-start');
  const shell = (script) =>
    execute(['bash', '-ec', script.replace('path/to/leasehold', CLONE)], {
      cwd,
      env: { LEASEHOLD_URL: url },
    });

  const [install, program, run] = under('Quick start');
  await shell(install);
  writeFileSync(join(cwd, 'main.go'), program);
  expect(await shell(run)).toBe('sent to ada@example.com\n');

  writeFileSync(join(cwd, 'main_test.go'), otherExamples());
  await go(cwd, 'mod', 'tidy');
  expect(await go(cwd, 'test', '-v')).toMatch(/PASS: TestWelcome.*PASS: TestOnboard/s);
});
