package leasehold.sdk.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The SDK's own JSON: requests, and the parts that they are made of. */
public final class Json {
  /** The most that the service takes in one request. */
  public static final int MOST_REQUEST_BYTES = 32 * 1024 * 1024;

  private Json() {}

  /** An object of alternating names and values, less the fields that are null. */
  public static ObjectNode object(Object... namesAndValues) {
    var object = JsonNodeFactory.instance.objectNode();
    for (int index = 0; index < namesAndValues.length; index += 2) {
      var name = (String) namesAndValues[index];
      var value = namesAndValues[index + 1];
      if (value instanceof String text) {
        object.put(name, text);
      } else if (value != null) {
        object.putPOJO(name, value);
      }
    }
    return object;
  }

  /** A value that has been written already. Null stays null. */
  public static RawValue raw(String json) {
    return json == null ? null : new RawValue(json);
  }

  public static RawValue array(List<String> items) {
    return new RawValue("[" + String.join(",", items) + "]");
  }

  public static String write(JsonNode value) {
    try {
      return escapeLoneSurrogates(Mappers.TREES.writeValueAsString(value));
    } catch (JsonProcessingException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public static JsonNode tree(String json) {
    return Codec.TREE.read(json, "value");
  }

  public static Map<String, String> strings(JsonNode object) {
    var strings = new LinkedHashMap<String, String>();
    object.properties().forEach(field -> strings.put(field.getKey(), field.getValue().asText()));
    return Collections.unmodifiableMap(strings);
  }

  public static Double seconds(Duration time) {
    return time == null ? null : time.getSeconds() + time.getNano() / 1e9;
  }

  public static Duration duration(double seconds) {
    return Duration.ofNanos(Math.round(seconds * 1e9));
  }

  /** As the API spells it. */
  public static String name(Enum<?> value) {
    return value == null ? null : value.name().toLowerCase(Locale.ROOT);
  }

  public static int bytes(String json) {
    return json.getBytes(UTF_8).length;
  }

  /** Half of a surrogate pair has no UTF-8 form, and would be sent as a question mark. */
  static String escapeLoneSurrogates(String json) {
    if (json.codePoints().noneMatch(Json::isSurrogate)) {
      return json;
    }
    var escaped = new StringBuilder();
    for (int point : json.codePoints().toArray()) {
      if (isSurrogate(point)) {
        escaped.append("\\u").append(Integer.toHexString(point));
      } else {
        escaped.appendCodePoint(point);
      }
    }
    return escaped.toString();
  }

  private static boolean isSurrogate(int point) {
    return point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE;
  }
}
