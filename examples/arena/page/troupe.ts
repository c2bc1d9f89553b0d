/** Troupe keeps one thing, such as a model or a label, for each entity in view. */
export class Troupe<Entity extends { id: number }, Member> {
  private readonly members = new Map<number, Member>();

  constructor(
    private readonly enter: (entity: Entity) => Member,
    private readonly leave: (member: Member) => void,
  ) {}

  get(id: number): Member | undefined {
    return this.members.get(id);
  }

  /** match makes members for new entities, drops those of the ones that have gone, and returns the pairs. */
  match(entities: readonly Entity[]): [Member, Entity][] {
    const present = new Set(entities.map(({ id }) => id));
    for (const [id, member] of this.members) {
      if (present.has(id)) continue;
      this.leave(member);
      this.members.delete(id);
    }
    return entities.map((entity) => {
      const member = this.members.get(entity.id) ?? this.enter(entity);
      this.members.set(entity.id, member);
      return [member, entity];
    });
  }
}
