package leasehold.sdk.internal.json;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import leasehold.sdk.RefusedException;

/** Writes and reads the values of one type, and refuses those that do not fit it. */
public final class Codec<T> {
  public static final Codec<Object> ANY = of(Object.class);
  public static final Codec<JsonNode> TREE = of(JsonNode.class);

  private final JavaType type;

  private Codec(Type type) {
    this.type = Mappers.VALUES.constructType(type);
  }

  public static <T> Codec<T> of(Class<T> type) {
    return new Codec<>(type);
  }

  public static <T> Codec<T> of(TypeReference<T> type) {
    return new Codec<>(type.getType());
  }

  /** The name, such as "payload", starts the path in a complaint. */
  public String write(T value, String name) {
    var text = new BoundedText();
    boolean isUntyped = type.isJavaLangObject() || type.hasRawClass(JsonNode.class);
    try (var output = new FiniteNumbers(Mappers.VALUES.createGenerator(text))) {
      // The declared type tells Jackson what a list or a generic record holds, which erasure hides.
      var writer =
          type.isContainerType() || type.hasGenericTypes()
              ? Mappers.VALUES.writerFor(type)
              : Mappers.VALUES.writer();
      writer.writeValue(output, value);
    } catch (OutOfMemoryError full) {
      // Another job may be at fault, so this is no reason to fail for good.
      throw full;
    } catch (Throwable failure) {
      // Getters are the application's code, and may throw anything or recurse without end.
      throw text.isFull()
          ? new RefusedException(413, "too_large", name + " is larger than the 32 MiB of a request")
          : Misfits.unwritable(name, failure);
    }
    var json = Json.escapeLoneSurrogates(text.toString());
    if (!isUntyped) {
      // Java's types do not rule out a null, and reading the value back finds one.
      read(json, name);
    }
    return json;
  }

  public T read(String json, String name) {
    T value;
    try {
      value = Mappers.VALUES.readValue(json, type);
    } catch (JsonProcessingException | StackOverflowError failure) {
      throw Misfits.unreadable(name, failure);
    }
    if (value == null && !RequiredComponents.acceptsNull(type)) {
      throw Misfits.missing(name);
    }
    if (RequiredComponents.needsItems(type)) {
      requireItems(value, name);
    }
    return value;
  }

  /** JSON's null stands for a value that was never set. */
  public Optional<T> readIfPresent(String json, String name) {
    return json.equals("null") ? Optional.empty() : Optional.ofNullable(read(json, name));
  }

  /** Jackson checks the items of a record's components, but not those of a list at the top. */
  private static void requireItems(Object value, String path) {
    if (value instanceof Map<?, ?> map) {
      map.forEach((key, item) -> requireItem(item, path + "." + key));
    } else if (value instanceof Object[] array) {
      requireItems(Arrays.asList(array), path);
    } else if (value instanceof Collection<?> items) {
      int index = 0;
      for (var item : items) {
        requireItem(item, path + "[" + index++ + "]");
      }
    }
  }

  private static void requireItem(Object item, String path) {
    if (item == null) {
      throw Misfits.missing(path);
    }
    requireItems(item, path);
  }
}
