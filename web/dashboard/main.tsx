import './main.css';
import { QueryClientProvider } from '@tanstack/preact-query';
import { render } from 'preact';
import { signIn } from './data/api';
import { answers } from './data/use-live';
import { dropSecondClicks } from './parts/single-click';
import { Dashboard } from './shell/dashboard';
import { refusalOf, SignInPage, tokenInLink } from './shell/sign-in';

async function start(): Promise<void> {
  dropSecondClicks();
  // The token is in the fragment, which no server or proxy log sees, and it leaves the history at once.
  const token = tokenInLink(location.hash);
  if (location.pathname.endsWith('/login')) history.replaceState(null, '', `./${location.search}`);
  const refusal = token && (await signIn(token).catch(refusalOf));
  const page = refusal ? <SignInPage refusal={refusal} /> : <Dashboard />;
  render(<QueryClientProvider client={answers}>{page}</QueryClientProvider>, document.body);
}

void start();
