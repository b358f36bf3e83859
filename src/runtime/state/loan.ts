/**
 * State that the next version uses in place, since a copy would lengthen the pause. The running version goes on after a
 * dry run or a refusal, so whoever changes such state notes here how to undo that.
 */
export class Loan {
  private readonly undoings: (() => void)[] = [];

  onReturn(undo: () => void): void {
    this.undoings.push(undo);
  }

  giveBack(): void {
    for (const undo of this.undoings.splice(0).reverse()) undo();
  }
}
