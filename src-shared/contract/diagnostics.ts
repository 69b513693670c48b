import * as z from 'zod';
import { chat, request } from './define.ts';

/** Lines and columns count from 1, as Monaco's do. */
export interface Problem {
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
  severity: 'error' | 'warning';
  message: string;
}

/** What a language server makes of one proposed file. When it was not checked, `note` says why. */
export interface ProposalCheck {
  path: string;
  checked: boolean;
  note?: string;
  /** Only those that the proposal would introduce, placed in the proposed text. */
  problems: Problem[];
}

export const diagnosticsRequests = {
  /** Has an entry for each file of a waiting review whose language has a server, installed or not. */
  'diagnostics.proposal': request({ chat, approval: z.string() }).returns<ProposalCheck[]>(),
};
