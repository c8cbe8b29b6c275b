export const EXIT = {
  pass: 0,
  waived: 0,
  clean: 0,
  fail: 1,
  reproduced: 1,
  badInput: 2,
  inconclusive: 3,
  diverged: 3,
  ownFault: 70,
  interrupted: 130,
} as const;
