export interface PermissionQuestion {
  kind: 'permission';
  /** "Run a command", "Read a file outside the project". */
  title: string;
  /** The whole command, real path or arguments. */
  detail: string;
  /** Why this asks. */
  reason: string;
  destructive: boolean;
  /** What "always allow" would cover from now on. Empty when it is not offered. */
  patterns: string[];
}

/** `path` is as the user sees it. `before` and `after` are blobs, null where the file does not exist. */
export interface ProposedFile {
  path: string;
  before: string | null;
  after: string | null;
  added: number;
  removed: number;
  warning?: string;
  /** The proposal holds conflict markers. */
  conflict?: boolean;
}

export interface ReviewQuestion {
  kind: 'review';
  files: ProposedFile[];
}

/** A plain yes or no, such as whether to go on past a spending cap. */
export interface ConfirmQuestion {
  kind: 'confirm';
  title: string;
  detail: string;
  yes: string;
  no: string;
}

export type Question = PermissionQuestion | ReviewQuestion | ConfirmQuestion;

/** A question that waits for the user. `subAgent` is the title of the sub-agent that asks, if one does. */
export type Approval = Question & { id: string; subAgent?: string };
