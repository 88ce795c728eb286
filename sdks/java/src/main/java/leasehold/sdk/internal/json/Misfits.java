package leasehold.sdk.internal.json;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.exc.InvalidNullException;
import com.fasterxml.jackson.databind.exc.InvalidTypeIdException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import leasehold.sdk.InvalidValueException;
import leasehold.sdk.internal.Failures;

/** Turns Jackson's complaints into ones that name the field and say what is wrong with it. */
final class Misfits {
  private static final int MOST_PATH_STEPS = 20;

  private Misfits() {}

  static InvalidValueException missing(String path) {
    return new InvalidValueException(path + " is required", null);
  }

  static InvalidValueException unwritable(String name, Throwable failure) {
    return new InvalidValueException(
        path(name, failure) + " cannot be written as JSON: " + reason(failure), failure);
  }

  static InvalidValueException unreadable(String name, Throwable failure) {
    var path = path(name, failure);
    if (failure instanceof InvalidNullException) {
      return missing(path);
    }
    if (failure instanceof MismatchedInputException mismatch
        && mismatch.getTargetType() != null
        && !(failure instanceof InvalidTypeIdException)) {
      return new InvalidValueException(
          path + " must be " + expected(mismatch.getTargetType()), failure);
    }
    return new InvalidValueException(path + " does not fit: " + reason(failure), failure);
  }

  private static String path(String name, Throwable failure) {
    var path = new StringBuilder(name);
    if (failure instanceof JsonMappingException mapping) {
      for (var step : mapping.getPath().stream().limit(MOST_PATH_STEPS).toList()) {
        path.append(
            step.getFieldName() == null ? "[" + step.getIndex() + "]" : "." + step.getFieldName());
      }
    }
    return path.toString();
  }

  /** What a constructor or a getter threw says more than Jackson's wrapper around it. */
  private static String reason(Throwable failure) {
    if (!(failure instanceof JsonProcessingException jackson)) {
      return Failures.message(failure);
    }
    var cause = jackson.getCause();
    return cause == null || cause instanceof JsonProcessingException
        ? jackson.getOriginalMessage()
        : Failures.message(cause);
  }

  private static String expected(Class<?> type) {
    if (type.isEnum()) {
      return "one of " + Arrays.toString(type.getEnumConstants());
    }
    if (type.isArray() || Collection.class.isAssignableFrom(type)) {
      return "a list";
    }
    if (type.isRecord() || Map.class.isAssignableFrom(type)) {
      return "an object";
    }
    return switch (type.getSimpleName()) {
      case "int", "long", "short", "Integer", "Long", "Short", "BigInteger" -> "an integer";
      case "double", "float", "Double", "Float" -> "a number";
      case "boolean", "Boolean" -> "true or false";
      case "String" -> "a string";
      case "BigDecimal" -> "a decimal";
      case "Instant", "OffsetDateTime", "ZonedDateTime" -> "an RFC 3339 time with an offset";
      case "LocalDate" -> "a date, as YYYY-MM-DD";
      default -> "a valid " + type.getSimpleName();
    };
  }
}
