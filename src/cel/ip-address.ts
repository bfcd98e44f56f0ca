import { isIP } from 'node:net'

export interface IpAddress {
  readonly bits: bigint
  readonly width: 32 | 128
}

/** IPv4 or IPv6, without leading zeros in a dotted quad and without a zone. */
export function parseIpAddress(text: string): IpAddress | undefined {
  const family = text.includes('%') ? 0 : isIP(text)
  if (family === 0) return undefined
  const [head = '', tail = ''] = text.split('::').map((part) => part.split(':').map(hexDigits).join(''))
  const width = family === 4 ? 32 : 128
  return { bits: BigInt(`0x${head}${tail.padStart(width / 4 - head.length, '0')}`), width }
}

/** Of one IPv6 group, or of a dotted quad, which may also end an IPv6 address. */
function hexDigits(group: string): string {
  if (!group.includes('.')) return group === '' ? '' : group.padStart(4, '0')
  return Buffer.from(group.split('.').map(Number)).toString('hex')
}
