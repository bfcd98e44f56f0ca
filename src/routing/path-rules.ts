// What the policies for Ingresses ask about paths. They judge by one controller, which only this folder names.
export { isRewritten, locationKey, shadows } from './nginx/paths.js'
