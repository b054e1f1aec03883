import './main.css';
import { render } from 'preact';
import { type ApiError, signIn } from './api';
import { Dashboard } from './dashboard';
import { SignIn, tokenInLink } from './sign-in';

async function start(): Promise<void> {
  // The token is in the fragment, which no server or proxy log sees, and it leaves the history at once.
  const token = tokenInLink(location.hash);
  if (location.pathname === '/login') history.replaceState(null, '', `/${location.search}`);
  try {
    if (token) await signIn(token);
    render(<Dashboard />, document.body);
  } catch (error) {
    render(<SignIn failure={(error as ApiError).message} />, document.body);
  }
}

void start();
