import { EARTH_RADIUS, type Position, vectorOf } from './sphere.js';

/** Finds members by position, in cubes of space. Cubes have no seam at the antimeridian, and do not crowd at the poles. */
export class Grid<Member> {
  private readonly cells = new Map<number, Member[]>();

  /** `width` is that of a cube, in metres. */
  constructor(private readonly width: number) {}

  /** Gives the cell, which `remove` needs. */
  add(member: Member, position: Position): number {
    const [x, y, z] = this.scaled(position);
    const key = keyOf(Math.floor(x), Math.floor(y), Math.floor(z));
    const cell = this.cells.get(key);
    if (cell) cell.push(member);
    else this.cells.set(key, [member]);
    return key;
  }

  remove(member: Member, key: number): void {
    const cell = this.cells.get(key) ?? [];
    if (cell.length === 1) this.cells.delete(key);
    else cell.splice(cell.indexOf(member), 1);
  }

  /** Visits all members within `metres`, and some beyond. It may visit one twice. */
  search(position: Position, metres: number, visit: (member: Member) => void): void {
    // The added millimetre absorbs rounding.
    const reach = (metres + 0.001) / this.width;
    if ((2 * reach + 1) ** 3 > this.cells.size) {
      for (const cell of this.cells.values()) cell.forEach(visit);
      return;
    }
    const [x, y, z] = this.scaled(position);
    for (let i = Math.floor(x - reach); i <= x + reach; i++) {
      for (let j = Math.floor(y - reach); j <= y + reach; j++) {
        for (let k = Math.floor(z - reach); k <= z + reach; k++) this.cells.get(keyOf(i, j, k))?.forEach(visit);
      }
    }
  }

  private scaled(position: Position): [number, number, number] {
    const [x, y, z] = vectorOf(position);
    const scale = EARTH_RADIUS / this.width;
    return [x * scale, y * scale, z * scale];
  }
}

/** A small integer, which is the fastest key for a Map. Cubes that share one only add candidates. */
function keyOf(x: number, y: number, z: number): number {
  return (Math.imul(x, 73_856_093) + Math.imul(y, 19_349_663) + Math.imul(z, 83_492_791)) & 0x3fffffff;
}
