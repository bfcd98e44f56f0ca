import { fileError } from '../file-bytes.js'
import { groupBy } from '../../kube/group-by.js'
import type { Manifest } from '../parse.js'
import type { SourceText } from '../source-text.js'
import { Obstacle, type Change } from './change.js'
import { editDocument } from './edit-document.js'
import { replaceText } from './replace-file.js'

/** A value for a field of a manifest. */
export interface Edit extends Change {
  readonly manifest: Manifest
}

/** Writes the edits into the files that the manifests came from, and returns the reason for each that it could not. */
export function editFiles(edits: readonly Edit[]): Map<Edit, string> {
  const obstacles = new Map<Edit, string>()
  for (const [source, inFile] of groupBy(edits, ({ manifest }) => manifest.document.source)) {
    const text = editedText(source, inFile, obstacles)
    try {
      if (text !== source.text) replaceText(source.file, source.text, text)
    } catch (thrown) {
      const reason =
        thrown instanceof Obstacle
          ? thrown.message
          : fileError(thrown, source.file, 'the file cannot be written').reason
      for (const edit of inFile) if (!obstacles.has(edit)) obstacles.set(edit, reason)
    }
  }
  return obstacles
}

function editedText(source: SourceText, edits: readonly Edit[], obstacles: Map<Edit, string>): string {
  const documents = [...groupBy(edits, ({ manifest }) => manifest.document)]
  let text = ''
  let copied = 0
  for (const [document, inDocument] of documents.sort(([a], [b]) => a.range.start - b.range.start)) {
    const changes = inDocument.map((edit) => ({ edit, path: [...edit.manifest.root, ...edit.path], value: edit.value }))
    const edited = editDocument(document.text, document.range.json, changes)
    for (const [{ edit }, reason] of edited.obstacles) obstacles.set(edit, reason)
    text += source.text.slice(copied, document.range.start) + edited.text
    copied = document.range.end
  }
  return text + source.text.slice(copied)
}
