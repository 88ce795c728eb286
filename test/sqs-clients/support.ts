import { execute } from '../support/execute.ts';
import { startStack } from '../support/index.ts';
import { installed, PYTHON, source } from './install.ts';

/** Markup, line ends that XML would change, form syntax, blanks at both ends, and the edges of what SQS allows. */
export const AWKWARD = ' <a b="c">&amp;]]></a>\r\n\r\t+%20=\\u0000\' é\u0085\u2028\uFFFD😀\u{10FFFF} ';

const UNSET = Object.fromEntries(
  Object.keys(process.env)
    .filter((name) => /^(AWS|BOTO|MOTO|CELERY|PYTEST)_|^PYTHON|_PROXY$|JAVA.*_OPTIONS$/i.test(name))
    .map((name) => [name, undefined]),
);

/** What a client knows of AWS is this endpoint and these credentials: no profile, file, proxy or metadata service. */
export const environment = (url, { accessKeyId = 'any', secretAccessKey = 'any' } = {}) => ({
  ...UNSET,
  AWS_ENDPOINT_URL: url,
  AWS_ACCESS_KEY_ID: accessKeyId,
  AWS_SECRET_ACCESS_KEY: secretAccessKey,
  AWS_REGION: 'us-east-1',
  AWS_DEFAULT_REGION: 'us-east-1',
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_CONFIG_FILE: '/dev/null',
  AWS_SHARED_CREDENTIALS_FILE: '/dev/null',
  BOTO_CONFIG: '/dev/null',
  LC_ALL: 'C.UTF-8',
  // Its sitecustomize.py refuses every other address.
  PYTHONPATH: source('python'),
  TEXT: AWKWARD,
});

/** A service that checks signatures, and the environment of a client whose key may do everything. */
export async function startSigned() {
  const stack = await startStack({
    adminKey: 'the-admin-key-of-this-test',
    secret: 'the-secret-of-this-test-which-is-long',
  });
  const { sqs } = await stack.api.post('/v1/keys', { name: 'aws', scopes: ['admin'], sqs: true });
  return { ...stack, env: environment(stack.url, sqs) };
}

/** With `folder` in front of the installed packages. */
const pythonWith =
  (...folder) =>
  (env, ...args) =>
    execute([PYTHON, ...args], { env: { ...env, PYTHONPATH: [...folder, env.PYTHONPATH].join(':') } });

export const python = pythonWith();

/** Has the boto3 that speaks Query. */
export const oldPython = pythonWith(installed('query'));
