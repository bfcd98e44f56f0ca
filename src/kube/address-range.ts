import { parseIpAddress } from '../cel/ip-address.js'

export interface AddressRange {
  readonly bits: 32 | 128
  readonly first: bigint
  readonly last: bigint
}

/** An IPv4 or IPv6 address, a CIDR block, or `first-last`. */
export function parseAddressRange(text: string): AddressRange | undefined {
  const [, address = '', separator, rest = ''] = /^([^/-]*)(?:([/-])(.*))?$/.exec(text) ?? []
  const start = parseAddress(address.trim())
  if (start === undefined || separator === undefined) return start
  if (separator === '-') {
    const end = parseAddress(rest.trim())
    return end?.bits === start.bits && end.last >= start.first ? { ...start, last: end.last } : undefined
  }
  if (!/^\d{1,3}$/.test(rest) || Number(rest) > start.bits) return undefined
  const hostMask = (1n << BigInt(start.bits - Number(rest))) - 1n
  return { bits: start.bits, first: start.first & ~hostMask, last: start.first | hostMask }
}

export function overlaps(a: AddressRange, b: AddressRange): boolean {
  return a.bits === b.bits && a.first <= b.last && b.first <= a.last
}

export function contains(outer: AddressRange, inner: AddressRange): boolean {
  return outer.bits === inner.bits && outer.first <= inner.first && inner.last <= outer.last
}

function parseAddress(text: string): AddressRange | undefined {
  const address = parseIpAddress(text)
  return address && { bits: address.width, first: address.bits, last: address.bits }
}
