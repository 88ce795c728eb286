import { hash, randomBytes } from 'node:crypto';

/** The prefix lets people and secret scanners tell what it is. */
export const newSecret = (): string => `lh_${randomBytes(32).toString('base64url')}`;

export const couldBeSecret = (token: string): boolean => /^lh_[\w-]{43}$/.test(token);

export const hashSecret = (secret: string): string => hash('sha256', secret);
