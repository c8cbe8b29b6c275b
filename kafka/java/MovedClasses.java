package org.apache.kafka.common.record.internal;

/**
 * Newer releases keep the record classes in this package. With a class in it, older ones can import
 * from it too.
 */
final class MovedClasses {}
