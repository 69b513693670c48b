import { UserError } from '../../core/errors.ts';

const ARCHITECTURES: Partial<Record<string, { audit: number; socket: number; socketPair: number }>> = {
  x64: { audit: 0xc000003e, socket: 41, socketPair: 53 },
  arm64: { audit: 0xc00000b7, socket: 198, socketPair: 199 },
};
const IO_URING_SETUP = 425;
const FIRST_X32_CALL = 0x40000000;
const [AF_UNIX, AF_VSOCK] = [1, 40];
const [SOCKET_TYPE_MASK, SOCK_STREAM, SOCK_SEQPACKET] = [0xf, 1, 5];

/** Offsets in the kernel's `seccomp_data`. */
const [CALL, ARCHITECTURE, FIRST_ARGUMENT, SECOND_ARGUMENT] = [0, 4, 16, 24];
const [LOAD, AND, IF_EQUAL, IF_AT_LEAST, RETURN] = [0x20, 0x54, 0x15, 0x35, 0x06];
const [ALLOWED, NOT_PERMITTED] = [0x7fff0000, 0x00050001];

type Label = 'allow' | 'refuse' | 'pair';
interface Instruction {
  label?: Label;
  code: number;
  value: number;
  yes?: Label;
  no?: Label;
}

/**
 * A network namespace does not cover Unix sockets, and those lead to Docker, ssh-agent and the desktop. This
 * BPF program refuses to make one. Connected pairs, which programs use as pipes, stay allowed.
 */
export function unixSocketFilter(): Buffer {
  const calls = ARCHITECTURES[process.arch];
  if (!calls) throw new UserError(`The sandbox runs on x64 and arm64, and this machine is ${process.arch}.`);
  return assemble([
    { code: LOAD, value: ARCHITECTURE },
    { code: IF_EQUAL, value: calls.audit, no: 'refuse' },
    { code: LOAD, value: CALL },
    { code: IF_AT_LEAST, value: FIRST_X32_CALL, yes: 'refuse' },
    { code: IF_EQUAL, value: IO_URING_SETUP, yes: 'refuse' },
    { code: IF_EQUAL, value: calls.socketPair, yes: 'pair' },
    { code: IF_EQUAL, value: calls.socket, no: 'allow' },
    { code: LOAD, value: FIRST_ARGUMENT },
    { code: IF_EQUAL, value: AF_UNIX, yes: 'refuse' },
    { code: IF_EQUAL, value: AF_VSOCK, yes: 'refuse', no: 'allow' },
    // One end of a datagram pair can be pointed at any other socket.
    { label: 'pair', code: LOAD, value: SECOND_ARGUMENT },
    { code: AND, value: SOCKET_TYPE_MASK },
    { code: IF_EQUAL, value: SOCK_STREAM, yes: 'allow' },
    { code: IF_EQUAL, value: SOCK_SEQPACKET, no: 'refuse' },
    { label: 'allow', code: RETURN, value: ALLOWED },
    { label: 'refuse', code: RETURN, value: NOT_PERMITTED },
  ]);
}

function assemble(program: Instruction[]): Buffer {
  const bytes = Buffer.alloc(program.length * 8);
  program.forEach(({ code, value, yes, no }, index) => {
    const jump = (to?: Label): number =>
      to ? program.findIndex(({ label }) => label === to) - index - 1 : 0;
    bytes.writeUInt16LE(code, index * 8);
    bytes.writeUInt8(jump(yes), index * 8 + 2);
    bytes.writeUInt8(jump(no), index * 8 + 3);
    bytes.writeUInt32LE(value, index * 8 + 4);
  });
  return bytes;
}
