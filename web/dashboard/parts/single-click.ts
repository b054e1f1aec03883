/** The second click of a double one lands on whatever the first put there, so it is dropped. */
export function dropSecondClicks(): void {
  function drop(event: MouseEvent): void {
    const acts = (event.target as Element).closest('a, button, [role=option], [data-acts]');
    if (event.detail < 2 || !acts) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  addEventListener('click', drop, { capture: true });
}
