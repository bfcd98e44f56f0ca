/** The items of an annotation or an option that has commas between them. */
export function itemsIn(list: string): string[] {
  return list
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean)
}
