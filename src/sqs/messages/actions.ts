import type { Action } from '../call.ts';

export const MESSAGE_ACTIONS: Readonly<Record<string, Action>> = {};
