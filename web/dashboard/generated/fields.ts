export const NUMBERS = {};
export const DIMENSION_NAMES = [];
