<XnaContent>
  <Asset Type="string">Hello</Asset>
</XnaContent>
