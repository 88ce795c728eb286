/** This package and those below it are not part of the SDK's API, and may change in any release. */
package leasehold.sdk.internal;
