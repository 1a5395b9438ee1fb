/** Goes back or forward. A page can tell only whether it has any history at all. */
export function traverse(delta: number): boolean {
  history.go(delta);
  return history.length > 1;
}
