// A configuration that passes in each format, and each way that the format offers to change one of its settings.
// A mechanism takes a key and a value, and gives the files to add or replace.

import { compose } from "./safe/compose.ts";
import { helm } from "./safe/helm.ts";
import { kubernetes } from "./safe/kubernetes.ts";
import { properties } from "./safe/properties.ts";
import { spring } from "./safe/spring.ts";
import { kustomize, strimzi } from "./safe/strimzi.ts";
import { terraform } from "./safe/terraform.ts";
import { listing, script } from "./safe/tools.ts";

export const SAFE_SAMPLES = {
  properties,
  compose,
  strimzi,
  kubernetes,
  kustomize,
  helm,
  spring,
  terraform,
  listing,
  script,
};
