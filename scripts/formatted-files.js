import { fileURLToPath } from 'node:url'
import { format, resolveConfig } from 'prettier'

export const inProject = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url))

/** Takes texts by their place in the project. Gives the `path` and the formatted `text` of each. */
export function formattedFiles(texts) {
  return Promise.all(
    Object.entries(texts).map(async ([name, text]) => {
      const path = inProject(name)
      return { path, text: await format(text, { ...(await resolveConfig(path)), filepath: path }) }
    }),
  )
}
