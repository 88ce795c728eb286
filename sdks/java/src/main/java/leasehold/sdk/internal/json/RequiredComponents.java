package leasehold.sdk.internal.json;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.AnnotatedParameter;
import com.fasterxml.jackson.databind.introspect.JacksonAnnotationIntrospector;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.RecordComponent;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/** Makes a record's components required, unless they are Optional or annotated as Nullable. */
final class RequiredComponents extends JacksonAnnotationIntrospector {
  private static final long serialVersionUID = 1;
  private static final Set<Class<?>> OPTIONALS =
      Set.of(Optional.class, OptionalInt.class, OptionalLong.class, OptionalDouble.class);

  @Override
  public JsonSetter.Value findSetterInfo(Annotated annotated) {
    var declared = super.findSetterInfo(annotated);
    if (!(annotated instanceof AnnotatedParameter parameter)
        || !parameter.getDeclaringClass().isRecord()) {
      return declared;
    }
    var components = parameter.getDeclaringClass().getRecordComponents();
    if (parameter.getOwner().getParameterCount() != components.length) {
      return declared;
    }
    var component = components[parameter.getIndex()];
    var type = parameter.getType();
    if (isIgnored(component)) {
      return JsonSetter.Value.forValueNulls(type.isPrimitive() ? Nulls.AS_EMPTY : Nulls.DEFAULT);
    }
    boolean isOptional = OPTIONALS.contains(type.getRawClass()) || isNullable(component);
    boolean needsItems = needsItems(type) && !hasNullableItems(component.getAnnotatedType());
    return JsonSetter.Value.construct(
            isOptional ? Nulls.DEFAULT : Nulls.FAIL, needsItems ? Nulls.FAIL : Nulls.DEFAULT)
        .withOverrides(declared);
  }

  /** Whether the type is a list, array or map whose items may not be null. */
  static boolean needsItems(JavaType type) {
    var item = type;
    boolean hasItems = false;
    for (;
        item.isContainerType() || (item.isReferenceType() && !hasItems);
        item = item.getContentType()) {
      hasItems |= item.isContainerType();
    }
    return hasItems && !acceptsNull(item);
  }

  static boolean acceptsNull(JavaType type) {
    return type.isJavaLangObject()
        || type.hasRawClass(JsonNode.class)
        || type.hasRawClass(Void.class)
        || OPTIONALS.contains(type.getRawClass());
  }

  /** An annotation lands on the component, its accessor or its type, depending on its targets. */
  private static boolean isNullable(RecordComponent component) {
    return Stream.of(component, component.getAccessor(), component.getAnnotatedType())
        .anyMatch(RequiredComponents::hasNullable);
  }

  private static boolean isIgnored(RecordComponent component) {
    var ignore = component.getAccessor().getAnnotation(JsonIgnore.class);
    return ignore != null && ignore.value();
  }

  private static boolean hasNullableItems(AnnotatedType type) {
    if (type instanceof AnnotatedArrayType array) {
      var item = array.getAnnotatedGenericComponentType();
      return hasNullable(item) || hasNullableItems(item);
    }
    return type instanceof AnnotatedParameterizedType generic
        && Stream.of(generic.getAnnotatedActualTypeArguments())
            .anyMatch(item -> hasNullable(item) || hasNullableItems(item));
  }

  private static boolean hasNullable(AnnotatedElement element) {
    return Stream.of(element.getAnnotations())
        .anyMatch(annotation -> annotation.annotationType().getSimpleName().equals("Nullable"));
  }
}
