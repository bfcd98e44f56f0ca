export const times = (count, make) => Array.from({ length: count }, (_, n) => make(n))
