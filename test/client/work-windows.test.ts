// These check the command line that Windows would be given. Nothing here runs cmd.exe.
import { expect, test } from 'vitest';
import { windowsProgram } from '../../src/cli/work/program.ts';

const ENV = { PATH: 'C:\\first;"C:\\Program Files\\nodejs"', ComSpec: 'C:\\Windows\\cmd.exe' };
const FILES = [
  'C:\\first\\both.exe',
  'C:\\first\\both.cmd',
  'C:\\first\\job.bat',
  'C:\\Program Files\\nodejs\\job.exe',
  'C:\\Program Files\\nodejs\\npm',
  'C:\\Program Files\\nodejs\\npm.cmd',
  'D:\\R&D\\RUN.CMD',
];
const programFor = (...argv) => windowsProgram(argv, ENV, (path) => FILES.includes(path));

test('a batch file on the PATH is run by cmd.exe', () => {
  expect(programFor('npm', 'run', 'job')).toEqual({
    file: 'C:\\Windows\\cmd.exe',
    args: ['/d', '/e:on', '/v:off', '/s', '/c', '""C:\\Program Files\\nodejs\\npm.cmd" run job"'],
    isVerbatim: true,
  });
});

test.each([
  ['job', '"C:\\first\\job.bat"'],
  ['both.cmd', '"C:\\first\\both.cmd"'],
  ['D:/R&D/RUN.CMD', '""D:\\R&D\\RUN.CMD""'],
])('%s is found as %s', (name, line) => {
  expect(programFor(name).args.at(-1)).toBe(line);
});

test.each(['both', 'job.exe', 'unknown'])('%s is started without a shell', (name) => {
  expect(programFor(name, 'a & b\n')).toEqual({ file: name, args: ['a & b\n'] });
});

test.each([
  ['--width', '--width'],
  ['', '""'],
  ['a=b,c;d', '"a=b,c;d"'],
  ['a & b | c > d ^ (e) !f!', '"a & b | c > d ^ (e) !f!"'],
  ['" & calc & "', '""" & calc & """'],
  ['%PATH%', '"%%cd:~,%PATH%%cd:~,%"'],
  ['C:\\my files\\', '"C:\\my files\\\\"'],
  ['a\\"b', '"a\\\\""b"'],
])('the argument %j stays text', (argument, quoted) => {
  expect(programFor('job', argument).args.at(-1)).toBe(`"C:\\first\\job.bat ${quoted}"`);
});

test('an argument that cmd.exe would cut short is refused', () => {
  expect(() => programFor('job', 'one\ntwo')).toThrow('line break: "one\\ntwo"');
});
