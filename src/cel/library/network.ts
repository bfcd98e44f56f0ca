import { isIP } from 'node:net'
import { parseIpAddress } from '../ip-address.js'
import { EvaluationError, Failure, Opaque, type Result } from '../values.js'
import { BOOL, func, INT, method, opaque, STRING, type Overload } from './overload.js'
import { cite } from './quoting.js'

class Address extends Opaque {
  readonly typeName = 'net.IP'

  constructor(
    readonly bits: bigint,
    readonly width: 32 | 128,
  ) {
    super()
  }

  /** The canonical form of RFC 5952. */
  override toString(): string {
    if (this.width === 32) return [24n, 16n, 8n, 0n].map((shift) => (this.bits >> shift) & 0xffn).join('.')
    const groups = Array.from({ length: 8 }, (_, group) => (this.bits >> BigInt(112 - 16 * group)) & 0xffffn)
    const text = `:${groups.map((group) => group.toString(16)).join(':')}:`
    const [longest] = (text.match(/:(?:0:){2,}/g) ?? []).toSorted((left, right) => right.length - left.length)
    return (longest === undefined ? text : text.replace(longest, '::')).replace(/^:(?!:)|(?<!:):$/g, '')
  }
}

class Cidr extends Opaque {
  readonly typeName = 'net.CIDR'

  constructor(
    readonly address: Address,
    readonly length: number,
  ) {
    super()
  }

  mask({ bits, width }: Address): Address {
    const hostBits = BigInt(width - this.length)
    return new Address((bits >> hostBits) << hostBits, width)
  }

  contains(address: Address): boolean {
    return address.width === this.address.width && this.mask(address).bits === this.mask(this.address).bits
  }

  override toString(): string {
    return `${this.address.toString()}/${this.length}`
  }
}

/** Kubernetes takes no leading zeros, no zone, and no IPv4 address written as an IPv6 one. */
function parseAddress(text: string): Address | EvaluationError {
  const address = parseIpAddress(text)
  if (address === undefined) {
    if (isIP(text) !== 0) return new EvaluationError(`IP address ${cite(text)} with zone value is not allowed`)
    const cause = `ParseAddr(${cite(text)}): unable to parse IP`
    return new EvaluationError(`IP Address ${cite(text)} parse error during conversion from string: ${cause}`)
  }
  const { bits, width } = address
  if (bits >> 32n === 0xffffn) return new EvaluationError(`IPv4-mapped IPv6 address ${cite(text)} is not allowed`)
  return new Address(bits, width)
}

function parseCidr(text: string): Cidr | EvaluationError {
  const [, host = '', length] = /^([^/]*)\/(0|[1-9]\d{0,2})$/.exec(text) ?? []
  const address = parseAddress(host)
  if (address instanceof Address && Number(length) <= address.width) return new Cidr(address, Number(length))
  return new EvaluationError(`network address parse error during conversion from string: ${cite(text)} is not a CIDR`)
}

function within(...ranges: string[]): (address: Address) => boolean {
  let parsed: (Cidr | EvaluationError)[] | undefined
  return (address) => (parsed ??= ranges.map(parseCidr)).some((cidr) => cidr instanceof Cidr && cidr.contains(address))
}

const isUnspecified = within('0.0.0.0/32', '::/128')
const isLoopback = within('127.0.0.0/8', '::1/128')
const isLinkLocalUnicast = within('169.254.0.0/16', 'fe80::/10')
const isMulticastOrBroadcast = within('224.0.0.0/4', '255.255.255.255/32', 'ff00::/8')
const ADDRESS_TESTS: Readonly<Record<string, (address: Address) => boolean>> = {
  isUnspecified,
  isLoopback,
  isLinkLocalUnicast,
  isLinkLocalMulticast: ({ bits, width }) =>
    width === 32 ? bits >> 8n === 0xe00000n : ((bits >> 112n) & 0xff0fn) === 0xff02n,
  isGlobalUnicast: (address) =>
    ![isUnspecified, isLoopback, isLinkLocalUnicast, isMulticastOrBroadcast].some((test) => test(address)),
}

function containsAddress(cidr: Cidr, text: string): Result {
  const address = parseAddress(text)
  if (address instanceof Failure) return new EvaluationError(`no such overload: expected an IP, found ${cite(text)}`)
  return cidr.contains(address)
}

function containsCidr(outer: Cidr, inner: Cidr | Failure): Result {
  return inner instanceof Failure ? inner : inner.length >= outer.length && outer.contains(inner.address)
}

const IP = opaque('net.IP', Address)
const CIDR = opaque('net.CIDR', Cidr)

export const NETWORK: readonly Overload[] = [
  func('ip', [STRING], IP, (_, text) => parseAddress(text)),
  func('isIP', [STRING], BOOL, (_, text) => parseAddress(text) instanceof Address),
  func('ip.isCanonical', [STRING], BOOL, (_, text) => {
    const address = parseAddress(text)
    return address instanceof Failure ? address : address.toString() === text
  }),
  func('string', [IP], STRING, (_, address) => address.toString()),
  method('family', [IP], INT, (_, { width }) => (width === 32 ? 4 : 6)),
  ...Object.entries(ADDRESS_TESTS).map(([name, test]) => method(name, [IP], BOOL, (_, address) => test(address))),

  func('cidr', [STRING], CIDR, (_, text) => parseCidr(text)),
  func('isCIDR', [STRING], BOOL, (_, text) => parseCidr(text) instanceof Cidr),
  func('string', [CIDR], STRING, (_, cidr) => cidr.toString()),
  method('containsIP', [CIDR, IP], BOOL, (_, cidr, address) => cidr.contains(address)),
  method('containsIP', [CIDR, STRING], BOOL, (_, cidr, text) => containsAddress(cidr, text)),
  method('containsCIDR', [CIDR, CIDR], BOOL, (_, outer, inner) => containsCidr(outer, inner)),
  method('containsCIDR', [CIDR, STRING], BOOL, (_, outer, text) => containsCidr(outer, parseCidr(text))),
  method('ip', [CIDR], IP, (_, { address }) => address),
  method('masked', [CIDR], CIDR, (_, cidr) => new Cidr(cidr.mask(cidr.address), cidr.length)),
  method('prefixLength', [CIDR], INT, (_, { length }) => length),
]
