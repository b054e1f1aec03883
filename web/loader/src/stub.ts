// The entry point of the inline stub.

import { installStub } from './global.ts';

installStub();
