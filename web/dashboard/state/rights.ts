import type { Grant, Session } from '../generated/api';

export function grantsOf(session: Session): Grant[] {
  return [session, ...(session.more_grants ?? [])];
}

/** Of that site, or else of all. */
export function isAdmin(session: Session, site?: string): boolean {
  return grantsOf(session).some((grant) => grant.role === 'admin' && (grant.site ?? site) === site);
}
