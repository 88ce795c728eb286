import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { cache, isUnauthorized } from '../api/cache.ts';
import { api, Caller, signIn } from '../api/key.ts';
import { Checkbox, entered, Input } from '../forms/field.tsx';
import { Form } from '../forms/form.tsx';
import { Loaded } from '../ui/loaded.tsx';
import { Brand } from './brand.tsx';

async function submit(form: FormData): Promise<void> {
  try {
    await signIn(entered(form, 'key') ?? '', form.has('remember'));
  } catch (error) {
    if (!isUnauthorized(error)) throw error;
    throw new Error('The service does not know this key. It may be mistyped or revoked.');
  }
  // What an earlier key could see must not show under this one.
  cache.removeQueries({ predicate: ({ queryKey }) => queryKey[0] !== 'caller' });
}

function SignIn(): ReactNode {
  return (
    <main className="card sign-in">
      <title>Sign in · Leasehold</title>
      <Brand />
      <h1>Sign in</h1>
      <Form submit={submit} verb="Sign in">
        <Input
          label="API key"
          hint="A key with the read or admin scope, such as LEASEHOLD_ADMIN_KEY."
          name="key"
          type="password"
          autoComplete="current-password"
          required
          autoFocus
        />
        <Checkbox name="remember" label="Stay signed in on this device" />
      </Form>
    </main>
  );
}

/** Shows its children once the service accepts the caller, which without an admin key it does at once. */
export function SignedIn({ children }: { children: ReactNode }): ReactNode {
  const caller = useQuery({
    queryKey: ['caller'],
    queryFn: ({ signal }) =>
      api()
        .keys.current({ signal })
        .catch((error: unknown) => (isUnauthorized(error) ? null : Promise.reject(error))),
    refetchInterval: (query) => query.state.status === 'error' && 3000,
  });
  return (
    <Loaded query={caller}>{(key) => (key ? <Caller value={key}>{children}</Caller> : <SignIn />)}</Loaded>
  );
}
