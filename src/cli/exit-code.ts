export const ExitCode = {
  ok: 0,
  /** The command found what it looks for, such as a denial, a failed case or a difference. */
  fault: 1,
  /** Bad input, bad usage, or a policy that fails to load or run. */
  badInput: 2,
} as const
