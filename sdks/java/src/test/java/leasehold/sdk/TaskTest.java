package leasehold.sdk;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class TaskTest {
  @Retention(RetentionPolicy.RUNTIME)
  @Target(ElementType.TYPE_USE)
  @interface Nullable {}

  enum Size {
    SMALL,
    LARGE
  }

  record Line(String sku, int count) {
    Line {
      if (count < 0) {
        throw new IllegalArgumentException("count is negative");
      }
    }
  }

  record Box<T>(T content) {}

  record Loose(
      Optional<String> note,
      @Nullable Integer rank,
      @jakarta.annotation.Nullable String tag,
      List<@Nullable String> gaps) {}

  record Typed(
      LocalDate day,
      BigDecimal price,
      long big,
      @JsonProperty("t_shirt") Size size,
      JsonNode extra) {}

  @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "kind")
  @JsonSubTypes(@JsonSubTypes.Type(Circle.class))
  sealed interface Shape {}

  record Circle(int radius) implements Shape {}

  private static final Task<List<Line>, Void> LINES =
      Task.of("lines", "q", new TypeReference<>() {});
  private static final Task<Box<List<Line>>, Void> BOX =
      Task.of("box", "q", new TypeReference<>() {});

  @Test
  void readsGenericTypes() {
    var box = new Box<>(List.of(new Line("a", 1)));
    assertEquals(box, BOX.readPayload(BOX.job(box).payloadJson()));
    var shape = Task.of("shape", "q", new TypeReference<Box<Shape>>() {});
    assertEquals(
        new Circle(2),
        shape.readPayload(shape.job(new Box<>(new Circle(2))).payloadJson()).content());
    var shapes = Task.of("shapes", "q", new TypeReference<List<Shape>>() {});
    assertEquals(
        "[{\"kind\":\"Circle\",\"radius\":2}]", shapes.job(List.of(new Circle(2))).payloadJson());
  }

  @Test
  void namesFieldsAsTheyAreDeclared() {
    record Odd(boolean isActive, int xPos, String URL) {}
    record Empty() {}
    assertEquals(
        "{\"isActive\":true,\"xPos\":1,\"URL\":\"u\"}",
        Task.of("odd", "q", Odd.class).job(new Odd(true, 1, "u")).payloadJson());
    assertEquals("{}", Task.of("empty", "q", Empty.class).job(new Empty()).payloadJson());
  }

  @Test
  void takesNoHelperMethodOfARecordForAField() {
    record Cart(List<String> items) {
      public String getFirst() {
        return items.get(0);
      }

      public List<String> getTags() {
        return List.of("a");
      }

      public boolean isEmpty() {
        return items.isEmpty();
      }

      @JsonProperty
      public int getSize() {
        return items.size();
      }
    }
    var task = Task.of("cart", "q", Cart.class);
    var cart = task.readPayload("{\"items\":[],\"tags\":[\"b\"]}");
    assertEquals("{\"items\":[],\"size\":0}", task.job(cart).payloadJson());
  }

  @Test
  void requiresNeitherIgnoredComponentsNorNullableArrayItems() {
    record Sparse(@Nullable String[] gaps, @JsonIgnore String cache, @JsonIgnore int hits) {}
    assertEquals(
        "{\"gaps\":[null]}",
        Task.of("sparse", "q", Sparse.class).job(new Sparse(new String[1], "x", 1)).payloadJson());
  }

  @Test
  void readsAZonedTimeAsOtherInstants() {
    var task = Task.of("zoned", "q", ZonedDateTime.class);
    var json = "\"2031-03-04T05:06:07+02:00\"";
    assertEquals(json, task.job(task.readPayload(json)).payloadJson());
    assertMisfit("payload must be an RFC 3339 time with an offset", task, "3");
  }

  @Test
  void readsOnlyFiniteNumbers() {
    record Point(double x, Optional<Float> y) {}
    var task = Task.of("point", "q", Point.class);
    assertEquals(new Point(1, Optional.empty()), task.readPayload("{\"x\":1}"));
    assertMisfit("payload.x must be a number", task, "{\"x\":\"NaN\"}");
    assertMisfit("payload.y must be a number", task, "{\"x\":1,\"y\":1e99}");
    assertMisfit("payload.x is required", task, "{}");
  }

  @Test
  void keepsEveryDigitAndCharacter() {
    var task = Task.of("typed", "q", Typed.class);
    var json =
        """
        {"day":"2031-03-04","price":"0.000000010","big":9007199254740993,"t_shirt":"SMALL","extra":[1.10,"\\ud83d"]}\
        """;
    assertEquals(json, task.job(task.readPayload(json)).payloadJson());
    assertEquals(
        new BigDecimal("1.10"), Task.of("price", "q", BigDecimal.class).readPayload("1.10"));
  }

  @Test
  void letsOptionalAndNullableComponentsBeMissing() {
    var task = Task.of("loose", "q", Loose.class);
    var loose = task.readPayload("{\"gaps\":[null]}");
    assertEquals(new Loose(Optional.empty(), null, null, Arrays.asList((String) null)), loose);
    assertEquals("{\"gaps\":[null]}", task.job(loose).payloadJson());
  }

  @Test
  void namesTheFieldThatDoesNotFit() {
    assertMisfit("payload[0].count is required", LINES, "[{\"sku\":\"a\"}]");
    assertMisfit("payload[0].count must be an integer", LINES, "[{\"sku\":\"a\",\"count\":\"\"}]");
    assertMisfit(
        "payload[0] does not fit: count is negative", LINES, "[{\"sku\":\"a\",\"count\":-1}]");
    assertMisfit("payload[0] is required", LINES, "[null]");
    assertMisfit("payload must be a list", LINES, "{}");
    assertMisfit("payload.content[0] is required", BOX, "{\"content\":[null]}");
    assertMisfit("payload must be one of [SMALL, LARGE]", Task.of("t", "q", Size.class), "0");
    assertMisfit("payload must be a decimal", Task.of("t", "q", BigDecimal.class), "1e999999999");
    assertMisfit("payload must be true or false", Task.of("t", "q", Boolean.class), "1");
    assertMisfit(
        "payload must be an RFC 3339 time with an offset", Task.of("t", "q", Instant.class), "17");
  }

  @Test
  void refusesToWriteWhatDoesNotFit() {
    var misfit =
        assertThrows(InvalidValueException.class, () -> LINES.job(List.of(new Line(null, 1))));
    assertEquals("payload[0].sku is required", misfit.getMessage());
    assertThrows(
        InvalidValueException.class, () -> JobRequest.of("q", null, new double[] {Double.NaN}));
  }

  @Test
  void overridesDefaultsFieldByField() {
    var defaults =
        new JobOptions()
            .withDelay(Duration.ofSeconds(5))
            .withRetryJitter(0)
            .withGroup("g")
            .withCost(2);
    var call =
        new JobOptions()
            .withRunAt(Instant.EPOCH)
            .withRetryBase(Duration.ofMillis(1500))
            .withGroup(null);
    assertEquals(
        """
        {"retry":{"jitter":0.0,"baseSeconds":1.5},"cost":2,"runAt":"1970-01-01T00:00:00Z"}\
        """,
        LINES.withDefaults(defaults).job(List.of(), call).options().toString());
    assertEquals(
        "{\"delaySeconds\":5.0,\"retry\":{\"jitter\":0.0},\"group\":\"g\",\"cost\":2}",
        defaults.toString());
  }

  private static void assertMisfit(String message, Task<?, ?> task, String json) {
    assertEquals(
        message,
        assertThrows(InvalidValueException.class, () -> task.readPayload(json)).getMessage());
  }
}
