export const en = { pages: "Pages", lesson: "Lesson", playground: "Playground", skip: "Skip to the content" };
