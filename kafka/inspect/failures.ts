// Puts the exceptions of Kafka's client into words.

import type { Failure } from "./reads.ts";

export function isCausedBy({ failure }: Failure, classes: RegExp): boolean {
  return failure.some((name) => classes.test(name));
}

export const REFUSED = /AuthorizationException$/;
export const GONE = /^UnknownTopic/;

export function innermost({ failure }: Failure): string {
  return failure.at(-1) ?? "no answer";
}

/** The first row that any cause matches counts. */
const CONNECTING: readonly [RegExp, string][] = [
  [
    /^(SunCertPathBuilder|CertPathValidator)Exception$/,
    "TLS failed: the broker's certificate is not trusted, or has expired; check ssl.truststore.location",
  ],
  [/^SslAuthenticationException$/, "the TLS handshake failed; check the broker's host name and the ssl. settings"],
  [/^UnsupportedSaslMechanismException$/, "SASL failed: this listener does not offer the sasl.mechanism"],
  [/^IllegalSaslStateException$/, "SASL failed: this listener does not use it; check security.protocol"],
  [/AuthenticationException$/, "SASL authentication failed; check the user and the password in sasl.jaas.config"],
  [/^UnsupportedVersionException$/, "this is no broker's listener, or the broker is too old for Kafka's client"],
  [
    /^(Timeout|Disconnect)Exception$/,
    "it takes connections, but no broker answered in time; check security.protocol in --command-config, and that the brokers' advertised listeners can be reached from here, or raise --timeout",
  ],
];

export function whyNotConnected(failure: Failure): string {
  return CONNECTING.find(([classes]) => isCausedBy(failure, classes))?.[1] ?? `it failed with ${innermost(failure)}`;
}

const CONFIGURING: readonly [RegExp, string][] = [
  [/^(NoSuchFile|FileNotFound|AccessDenied)Exception$/, "a key store or another file that it names cannot be opened"],
  [/^(UnrecoverableKey|BadPadding)Exception$/, "the password of a key store, a trust store or a key is wrong"],
  [/^ClassNotFoundException$/, "a class that it names is missing; add its jar to CLASSPATH"],
  [/^LoginException$/, "the SASL login failed; check the login module in sasl.jaas.config, and its jar in CLASSPATH"],
  [
    /^(IllegalArgument|Security)Exception$/,
    "the SASL settings are missing or malformed; check sasl.mechanism, and the quotes and the final semicolon of sasl.jaas.config",
  ],
  [/^(IO|EOF|KeyStore|Certificate|InvalidConfiguration)Exception$/, "a key store or a trust store cannot be read"],
];

export function whyNotConfigured(failure: Failure): string {
  if (failure.keys.length > 0) return `Kafka's client does not accept the value of ${failure.keys.join(" or ")}`;
  const known = CONFIGURING.find(([classes]) => isCausedBy(failure, classes));
  return known?.[1] ?? `Kafka's client could not be set up (${innermost(failure)})`;
}
