/** A map as JSON with one entry a line, which keeps the diff of an upgrade readable. */
export function tableLines(map, format = JSON.stringify) {
  const entries = Object.keys(map)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${format(map[key])}`)
  return `{\n${entries.join(',\n')}}`
}
