// The fault schedules of test/promises, and many more.
import { describe } from 'vitest';
import { allStores, testSchedules } from '../support/faultSuite';
import { lacks } from '../support/programs';
import { STORES } from '../support/stores';

describe.skipIf(lacks(...STORES.flatMap(({ needs }) => needs)))('under faults', () => {
	testSchedules(allStores(), { faults: 1000, kills: 50 });
});
